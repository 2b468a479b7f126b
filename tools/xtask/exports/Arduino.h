// The part of the Arduino API that the exported sketch uses, on standard input and output.

#pragma once

#include <cstdio>
#include <string>

using String = std::string;

struct HostSerial {
    void begin(long) {}
    explicit operator bool() const { return true; }
    int available() { return std::ungetc(std::getchar(), stdin) != EOF; }
    int read() { return std::getchar(); }
    void print(const char *text) { std::fputs(text, stdout); }
    void print(float number) { std::printf("%.2f", number); }
    void println(const char *text = "") { std::puts(text); }
};

static HostSerial Serial;

void setup();
void loop();

int main() {
    setup();
    while (Serial.available()) loop();
}

// Emulates a Raspberry Pi Pico with the flash in flash.bin.
//
// Usage: node pico.cjs PORT DIRECTORY
//
// The USB serial port connects to TCP port PORT on the loopback interface. rp2040js is loaded from
// DIRECTORY's node_modules, npm's global packages or NODE_PATH. Each line of standard input is a
// command, which is answered with "ok": `start`, or `dump ADDRESS LENGTH FILE`.
'use strict';

const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const readline = require('node:readline');

const { bootFromFlash } = require('./boot-rom.cjs');
const { UsbHost } = require('./usb-host.cjs');

const INSTRUCTION_NANOS = 8;
/** Instructions between two USB packets in one direction: 80 microseconds. */
const BATCH_SIZE = 10_000;
/** Instructions after which the firmware must have become a USB serial port. */
const MAX_BOOT_INSTRUCTIONS = 500_000_000;
/** The key of the ring oscillator in `RP2040.peripherals`. */
const ROSC_KEY = 0x40060;

/**
 * Prints `message` to standard error, and exits.
 * @param {string} message
 * @returns {never}
 */
function exitWithError(message) {
  fs.writeSync(process.stderr.fd, `${message}\n`);
  process.exit(1);
}

/**
 * Loads rp2040js for a user whose working directory is `directory`.
 * @param {string} directory
 * @returns {typeof import('rp2040js')}
 */
function loadEmulator(directory) {
  const globalDirectory =
    process.platform === 'win32'
      ? path.join(process.env.APPDATA ?? '', 'npm')
      : path.resolve(process.execPath, '../../lib');
  try {
    return require(require.resolve('rp2040js', { paths: [directory, globalDirectory] }));
  } catch {
    return exitWithError('rp2040js cannot be loaded; run `npm install --global rp2040js@1`');
  }
}

/**
 * Creates a chip that stops the emulator at an invalid memory access or instruction.
 * @param {typeof import('rp2040js')} emulator
 */
function createChip(emulator) {
  const simulator = new emulator.Simulator();
  const chip = simulator.rp2040;
  /** @type {(component: string, message: string) => void} */
  const reportFault = (component, message) => {
    // The peripherals warn about every register that they do not model.
    if (component === 'RP2040' || component === 'CortexM0Core') {
      exitWithError(`fault at 0x${chip.core.PC.toString(16)}: ${message}`);
    }
  };
  chip.logger = { debug() {}, info() {}, warn: reportFault, error: reportFault };
  // The firmware reads only the oscillator's random bit.
  chip.peripherals[ROSC_KEY].readUint32 = () => Number(Math.random() < 0.5);
  return simulator;
}

async function main() {
  const [port, directory] = process.argv.slice(2);
  const emulator = loadEmulator(directory);
  const { rp2040: chip, clock } = createChip(emulator);
  const socket = net.connect({ host: '127.0.0.1', port: Number(port), noDelay: true });
  await once(socket, 'connect');
  const usbHost = new UsbHost(emulator, chip.usbCtrl, socket);
  bootFromFlash(chip, fs.readFileSync('flash.bin'));

  const runBatch = () => {
    for (let count = 0; count < BATCH_SIZE; count++) {
      chip.core.executeInstruction();
      clock.tick(INSTRUCTION_NANOS);
    }
    usbHost.transferPackets();
  };
  while (!usbHost.isPortOpen) {
    if (clock.nanos > MAX_BOOT_INSTRUCTIONS * INSTRUCTION_NANOS) {
      exitWithError('the firmware did not start its USB serial port');
    }
    runBatch();
    // Skips the 10 ms of the USB reset.
    clock.tick(clock.nanosToNextAlarm);
  }
  const runForever = () => {
    runBatch();
    setImmediate(runForever);
  };
  runForever();

  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [command, address, length, file] = line.split(' ');
    if (command === 'dump') {
      // A batch may end inside a flash command, when the flash is not mapped.
      while (chip.flash.length === 0) runBatch();
      const bytes = new Uint8Array(Number(length));
      fs.writeFileSync(file, bytes.map((_, offset) => chip.readUint8(Number(address) + offset)));
    }
    console.log('ok');
  }
  process.exit();
}

process.on('uncaughtException', (error) => exitWithError(error.message));
main();

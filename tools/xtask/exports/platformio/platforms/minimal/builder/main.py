"""Builds a PlatformIO project with its options `custom_compiler` and `custom_flags`."""

from SCons.Script import DefaultEnvironment

environment = DefaultEnvironment()
flags = environment.GetProjectOption("custom_flags").split()
environment.Replace(CC=environment.GetProjectOption("custom_compiler"), LINK="$CC")
environment.Append(
    CCFLAGS=[*flags, "-ffreestanding"],
    LINKFLAGS=[*flags, "-nostdlib", "-Wl,--gc-sections,--entry=main,-z,noexecstack"],
)
environment.Default(environment.BuildProgram())

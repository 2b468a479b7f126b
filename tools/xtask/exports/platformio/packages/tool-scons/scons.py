"""Runs the SCons that pip installed, instead of the package that PlatformIO would download."""

from SCons.Script import main

main()

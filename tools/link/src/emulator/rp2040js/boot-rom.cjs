// The parts of the RP2040's boot ROM and of the flash chip that the firmware uses. rp2040js has
// neither. Each ROM routine is an undefined instruction, whose operand selects a function here.
'use strict';

const assert = require('node:assert');

/** @typedef {import('rp2040js').RP2040} RP2040 */

const SECTOR_LEN = 4096;
const PAGE_LEN = 256;
const BOOT2_LEN = 256;
/** The address in RAM at which the ROM runs the second-stage bootloader. */
const BOOT2_ADDRESS = 0x2004_1f00;
/** The address of the halfword that points to the ROM's lookup routine. */
const LOOKUP_POINTER_ADDRESS = 0x18;
const ROUTINES_ADDRESS = 0x100;
/** `udf #0` and `bx lr`. */
const ROUTINE_CODE = 0x4770_de00;

/** The key of the flash's serial interface in `RP2040.peripherals`, and two of its registers. */
const SSI_KEY = 0x18000;
const SSI_DR0 = 0x60;
const SSI_SPI_CTRLR0 = 0xf4;
const READ_UNIQUE_ID_COMMAND = 0x4b;
/** What the flash sends during that command: five bytes of nothing, and its id. */
const UNIQUE_ID_RESPONSE = [0, 0, 0, 0, 0, 0xe6, 0x60, 0, 0, 0, 0, 0x20, 0x40];

/** A NOR flash that can be read only while execute-in-place (XIP) is on. */
class Flash {
  /**
   * @param {RP2040} chip
   * @param {Uint8Array} contents
   */
  constructor(chip, contents) {
    this.chip = chip;
    this.bytes = new Uint8Array(contents);
    this.setXip(true);
    this.#attachToSerialInterface();
  }

  /** @param {boolean} isEnabled */
  setXip(isEnabled) {
    const flash = isEnabled ? this.bytes : new Uint8Array();
    Object.assign(this.chip, { flash, flashView: new DataView(flash.buffer) });
  }

  /**
   * @param {number} offset
   * @param {number} length
   */
  eraseSectors(offset, length) {
    this.#getRange(offset, length, SECTOR_LEN).fill(0xff);
  }

  /**
   * Clears the bits at `offset` that are clear in the `length` bytes at `sourceAddress`.
   * @param {number} offset
   * @param {number} sourceAddress
   * @param {number} length
   */
  programPages(offset, sourceAddress, length) {
    const range = this.#getRange(offset, length, PAGE_LEN);
    range.set(range.map((byte, index) => byte & this.chip.readUint8(sourceAddress + index)));
  }

  /**
   * @param {number} offset
   * @param {number} length
   * @param {number} alignment
   */
  #getRange(offset, length, alignment) {
    assert(this.chip.flash.length === 0, 'the flash was modified while XIP was on');
    assert(
      (offset | length) % alignment === 0 && offset + length <= this.bytes.length,
      `${length} bytes at flash offset ${offset} are misaligned or out of range`,
    );
    return this.bytes.subarray(offset, offset + length);
  }

  /** Answers the command that reads the id, and enables XIP when the bootloader configures it. */
  #attachToSerialInterface() {
    const ssi = this.chip.peripherals[SSI_KEY];
    const read = ssi.readUint32.bind(ssi);
    const write = ssi.writeUint32.bind(ssi);
    /** @type {number[]} */
    let response = [];
    ssi.readUint32 = (offset) => (offset === SSI_DR0 ? response.shift() : null) ?? read(offset);
    ssi.writeUint32 = (offset, value) => {
      if (offset === SSI_DR0 && value === READ_UNIQUE_ID_COMMAND) {
        response = [...UNIQUE_ID_RESPONSE];
      }
      if (offset === SSI_SPI_CTRLR0) this.setXip(true);
      write(offset, value);
    };
  }
}

/**
 * Returns the CRC-32/MPEG-2 of `bytes`.
 * @param {Uint8Array} bytes
 */
function computeChecksum(bytes) {
  let checksum = -1;
  for (const byte of bytes) {
    checksum ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) checksum = (checksum << 1) ^ (checksum < 0 ? 0x04c1_1db7 : 0);
  }
  return checksum >>> 0;
}

/**
 * Writes the routines that operate on `flash` to the ROM of `chip`.
 * @param {RP2040} chip
 * @param {Flash} flash
 */
function installRoutines(chip, flash) {
  const { registers } = chip.core;
  /** @type {Record<string, () => void>} The lookup routine, then the others by their ROM codes. */
  const routines = {
    lookup() {
      const code = String.fromCharCode(registers[1] & 0xff, registers[1] >> 8);
      assert(code in routines, `the ROM routine ${code} is not emulated`);
      registers[0] = ROUTINES_ADDRESS + 4 * Object.keys(routines).indexOf(code) + 1;
    },
    // Connecting the flash and flushing its cache have no effect here.
    IF() {},
    FC() {},
    EX: () => flash.setXip(false),
    RE: () => flash.eraseSectors(registers[0], registers[1]),
    RP: () => flash.programPages(registers[0], registers[1], registers[2]),
  };
  const handlers = Object.values(routines);
  chip.bootrom[LOOKUP_POINTER_ADDRESS / 4] = ROUTINES_ADDRESS + 1;
  chip.bootrom.set(handlers.map((_, index) => ROUTINE_CODE | index), ROUTINES_ADDRESS / 4);
  chip.onBreak = (index) => {
    const address = chip.core.PC - 2;
    assert(address === ROUTINES_ADDRESS + 4 * index, `breakpoint at 0x${address.toString(16)}`);
    handlers[index]();
  };
}

/**
 * Gives `chip` a flash with `contents`, and prepares it to run the second-stage bootloader there.
 * @param {RP2040} chip
 * @param {Buffer} contents
 */
function bootFromFlash(chip, contents) {
  const boot2 = contents.subarray(0, BOOT2_LEN);
  assert(
    computeChecksum(boot2.subarray(0, -4)) === boot2.readUint32LE(BOOT2_LEN - 4),
    'the second-stage bootloader has a wrong checksum',
  );
  installRoutines(chip, new Flash(chip, contents));
  boot2.forEach((byte, offset) => chip.writeUint8(BOOT2_ADDRESS + offset, byte));
  // With a return address of zero, the bootloader jumps to the firmware.
  Object.assign(chip.core, { PC: BOOT2_ADDRESS, SP: BOOT2_ADDRESS, LR: 0 });
}

module.exports = { bootFromFlash };

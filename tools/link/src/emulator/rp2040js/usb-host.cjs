// A USB host that opens the device's serial port, and connects it to a stream with flow control.
'use strict';

/** The offsets in the controller's RAM of the buffer control words of endpoints 1 to 15. */
const BUFFER_CONTROL_START = 0x88;
const BUFFER_CONTROL_END = 0x100;
const BUFFER_AVAILABLE = 1 << 10;
const SET_CONTROL_LINE_STATE = 0x22;
const DTR = 1;

class UsbHost {
  isPortOpen = false;
  /** @type {Map<number, () => void>} By buffer control word, what starts a waiting transfer. */
  #pendingTransfers = new Map();
  #serial;
  #stream;

  /**
   * @param {typeof import('rp2040js')} emulator
   * @param {import('rp2040js').RPUSBController} controller
   * @param {import('node:stream').Duplex} stream
   */
  constructor(emulator, controller, stream) {
    this.#stream = stream;
    this.#serial = new emulator.USBCDC(controller);
    this.#serial.onSerialData = (bytes) => stream.write(bytes);
    this.#serial.onDeviceConnected = () => {
      // This replaces rp2040js's request, which has the device as its recipient.
      controller.sendSetupPacket(
        emulator.createSetupPacket({
          dataDirection: emulator.DataDirection.HostToDevice,
          type: emulator.SetupType.Class,
          recipient: emulator.SetupRecipient.Interface,
          bRequest: SET_CONTROL_LINE_STATE,
          wValue: DTR,
          wIndex: 0,
          wLength: 0,
        }),
      );
      this.isPortOpen = true;
    };
    // rp2040js starts a transfer at once, whereas a real host makes the firmware wait. It would
    // also miss a buffer that is offered before it has read the descriptors.
    const handleWrite = controller.DPRAMUpdated.bind(controller);
    controller.DPRAMUpdated = (offset, value) => {
      const isBufferControl = offset >= BUFFER_CONTROL_START && offset < BUFFER_CONTROL_END;
      if (isBufferControl && value & BUFFER_AVAILABLE) {
        this.#pendingTransfers.set(offset, () => handleWrite(offset, value));
      } else {
        handleWrite(offset, value);
      }
    };
  }

  /** Transfers up to one packet in each direction, unless the stream's reader is behind. */
  transferPackets() {
    if (!this.isPortOpen || this.#stream.writableNeedDrain) return;
    this.#pendingTransfers.forEach((startTransfer) => startTransfer());
    this.#pendingTransfers.clear();
    const queue = this.#serial.txFIFO;
    const length = Math.min(queue.size - queue.itemCount, this.#stream.readableLength);
    /** @type {Buffer | null} */
    const bytes = this.#stream.read(length);
    bytes?.forEach((byte) => this.#serial.sendSerialByte(byte));
  }
}

module.exports = { UsbHost };

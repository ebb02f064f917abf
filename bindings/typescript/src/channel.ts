// Acknowledgements, and reliable messages exactly once and in order.

const MAX_PAYLOAD_BYTES = 1200;
const HEADER_BYTES = 12;
const RELIABLE = 0x8000;
const EXPRESS = 0x4000;
const GAME = 0x2000;
const SIZE_MASK = 0x1fff;
const WINDOW = 256;
const MAX_WAITING = 2048;

interface Frame {
  message: Buffer;
  /** Of a reliable one. */
  lane?: Lane;
  number: number;
}

/** Puts one lane's messages in order. */
class Lane {
  expected = 0;
  private readonly early = new Map<number, Buffer>();

  accept(number: number, message: Buffer): Buffer[] {
    if (number >= this.expected) this.early.set(number, message);
    const ready = [];
    for (let next; (next = this.early.get(this.expected)); this.early.delete(this.expected++)) {
      ready.push(next);
    }
    return ready;
  }
}

/** `flags` are those of a reliable one. */
function frameOf(message: Uint8Array, flags = 0, number = 0): Buffer {
  const head = Buffer.alloc(flags ? 6 : 2);
  head.writeUInt16LE(message.length | flags);
  if (flags) head.writeUInt32LE(number, 2);
  return Buffer.concat([head, message]);
}

interface Waiting {
  backlog: Backlog;
  number: number;
  frame: Buffer;
  sentAt: number;
}

/** One lane's messages that have not been acknowledged. */
class Backlog {
  /** By number, oldest first. */
  readonly waiting = new Map<number, Waiting>();
  private nextNumber = 0;

  constructor(private readonly flags: number) {}

  /** How many messages there are from the oldest that waits on, acknowledged or not. */
  get span(): number {
    const [oldest = this.nextNumber] = this.waiting.keys();
    return this.nextNumber - oldest;
  }

  add(message: Uint8Array): void {
    if (this.waiting.size >= MAX_WAITING) throw new Error("2,048 messages wait to be acknowledged");
    const number = this.nextNumber++;
    const frame = frameOf(message, this.flags, number);
    this.waiting.set(number, { backlog: this, number, frame, sentAt: -Infinity });
  }

  /** The oldest that fit `space` bytes, of those that have not been sent since `time`. */
  due(space: number, time = Infinity): Waiting[] {
    const end = this.nextNumber - this.span + WINDOW;
    const due = [];
    for (const each of this.waiting.values()) {
      if (each.sentAt > time) continue;
      space -= each.frame.length;
      if (space < 0 || each.number >= end) break;
      due.push(each);
    }
    return due;
  }
}

/** Its numbers do not wrap, which at 300 payloads a second lasts for 165 days. */
export class Channel {
  /** Payloads that have come since the last was written. */
  unacknowledged = 0;

  private sequence = 0;
  private ack = 0;
  private ackBits = 0n;
  private readonly main = new Backlog(RELIABLE);
  private readonly game = new Backlog(RELIABLE | GAME);
  /** The reliable messages that each recent payload carried. */
  private readonly carried = new Map<number, Waiting[]>();
  /** Main, express and game. */
  private readonly lanes = [new Lane(), new Lane(), new Lane()];

  /** The game lane's messages that the other side may have yet to hand over. */
  get gameLaneSpan(): number {
    return this.game.span;
  }

  queue(message: Uint8Array): void {
    this.main.add(message);
  }

  queueInGameLane(message: Uint8Array): void {
    this.game.add(message);
  }

  /** A payload of this unreliable message, and then all of the main lane that waits and fits. */
  write(message?: Uint8Array): Buffer {
    const frame = message ? frameOf(message) : Buffer.alloc(0);
    return this.payloadOf(frame, this.main.due(MAX_PAYLOAD_BYTES - HEADER_BYTES - frame.length));
  }

  /** A payload of just this unreliable message. */
  writeAlone(message: Uint8Array): Buffer {
    return this.payloadOf(frameOf(message), []);
  }

  /** A payload of the game lane's messages that are new or were sent `resendDelay` ago, if any are. */
  writeGameLane(now: number, resendDelay: number): Buffer | undefined {
    const due = this.game.due(MAX_PAYLOAD_BYTES - HEADER_BYTES, now - resendDelay);
    for (const each of due) each.sentAt = now;
    return due.length > 0 ? this.payloadOf(Buffer.alloc(0), due) : undefined;
  }

  /** Returns the messages that are now due, in the order in which to handle them. */
  read(payload: Buffer): Buffer[] {
    const frames = this.framesOf(payload);
    if (!frames) return [];
    this.noteArrival(payload.readUInt32LE(0));
    this.noteAcks(payload.readUInt32LE(4), payload.readUInt32LE(8));
    return [
      ...frames.filter(({ lane }) => !lane).map(({ message }) => message),
      ...frames.flatMap(({ lane, number, message }) => lane?.accept(number, message) ?? []),
    ];
  }

  private payloadOf(unreliable: Buffer, reliable: Waiting[]): Buffer {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(++this.sequence, 0);
    header.writeUInt32LE(this.ack, 4);
    header.writeUInt32LE(Number(this.ackBits), 8);
    this.carried.set(this.sequence, reliable).delete(this.sequence - WINDOW);
    this.unacknowledged = 0;
    return Buffer.concat([header, unreliable, ...reliable.map(({ frame }) => frame)]);
  }

  private framesOf(payload: Buffer): Frame[] | undefined {
    if (payload.length < HEADER_BYTES) return;
    const frames = [];
    for (let at = HEADER_BYTES; at < payload.length;) {
      if (at + 2 > payload.length) return;
      const head = payload.readUInt16LE(at);
      const lane =
        head & RELIABLE ? this.lanes[head & EXPRESS ? 1 : head & GAME ? 2 : 0] : undefined;
      const start = at + (lane ? 6 : 2);
      at = start + (head & SIZE_MASK);
      if (at > payload.length) return;
      const number = lane ? payload.readUInt32LE(start - 4) : 0;
      if (lane && number >= lane.expected + WINDOW) return;
      frames.push({ message: payload.subarray(start, at), lane, number });
    }
    return frames;
  }

  private noteArrival(sequence: number): void {
    const bit = (distance: number) =>
      distance > 0 && distance <= 32 ? 1n << BigInt(distance - 1) : 0n;
    const lead = sequence - this.ack;
    if (lead > 0) {
      const earlier = this.ack === 0 || lead > 32 ? 0n : (this.ackBits << BigInt(lead)) | bit(lead);
      this.ackBits = BigInt.asUintN(32, earlier);
      this.ack = sequence;
    } else {
      this.ackBits |= bit(-lead);
    }
    ++this.unacknowledged;
  }

  private noteAcks(ack: number, bits: number): void {
    for (let distance = 0; distance <= 32; ++distance) {
      if (distance > 0 && ((bits >>> (distance - 1)) & 1) === 0) continue;
      for (const { backlog, number } of this.carried.get(ack - distance) ?? [])
        backlog.waiting.delete(number);
    }
  }
}

// The game's own messages, and the pace at which a player may send them. Times are nanoseconds.

import type { Channel } from "./channel";

/** A batch's first byte. */
export const GAME_MESSAGES = 21;
export const MAX_MESSAGE_BYTES = 1024;
export const TO_HOSTS = 0xfffffffe;

const BATCH_HEAD_BYTES = 6;
const MESSAGE_HEAD_BYTES = 6;
const MAX_BATCH_BYTES = 1182;
/** The server makes allowance for this many batches arriving at once, after a dropout. */
const MAX_BATCHES_UNDER_WAY = 48;
/** Bytes a second, and how many may go at once. */
const RATE = 32_000;
const BURST = RATE / 10;
/** A payload counts as at least this many bytes, which keeps them to 100 a second. */
const LEAST_PAYLOAD_BYTES = RATE / 100;
const MAX_WAITING_RELIABLE_BYTES = 1 << 20;
/** An unreliable message that would wait over a quarter of a second is stale. */
const MAX_WAITING_UNRELIABLE_BYTES = RATE / 4;

export interface GameMessage {
  /** The id of the host that sent it. */
  from: number;
  bytes: Buffer;
  isReliable: boolean;
}

/** A malformed batch has none. */
export function readBatch(batch: Buffer): GameMessage[] {
  const messages = [];
  for (let at = BATCH_HEAD_BYTES; at < batch.length;) {
    const start = at + MESSAGE_HEAD_BYTES;
    if (start > batch.length) return [];
    const from = batch.readUInt32LE(at);
    at = start + batch.readUInt16LE(at + 4);
    if (at > batch.length) return [];
    messages.push({ from, bytes: batch.subarray(start, at), isReliable: batch[1] !== 0 });
  }
  return messages;
}

/** The messages of one kind that wait for a batch. */
class Queue {
  private readonly messages: Buffer[] = [];
  private bytes = 0;
  private serial = 0;

  constructor(
    private readonly isReliable: boolean,
    private readonly maxBytes: number,
  ) {}

  add(to: number, bytes: Uint8Array): boolean {
    const message = Buffer.alloc(MESSAGE_HEAD_BYTES + bytes.length);
    if (this.bytes + message.length > this.maxBytes) return false;
    message.writeUInt32LE(to, 0);
    message.writeUInt16LE(bytes.length, 4);
    message.set(bytes, MESSAGE_HEAD_BYTES);
    this.messages.push(message);
    this.bytes += message.length;
    return true;
  }

  /** Takes the oldest that fit one batch, if any wait. */
  takeBatch(): Buffer | undefined {
    let [count, size] = [0, BATCH_HEAD_BYTES];
    for (const { length } of this.messages) {
      if (size + length > MAX_BATCH_BYTES) break;
      size += length;
      ++count;
    }
    if (count === 0) return;
    const head = Buffer.of(GAME_MESSAGES, Number(this.isReliable), 0, 0, 0, 0);
    head.writeUInt32LE(this.serial, 2);
    if (this.isReliable) this.serial = (this.serial + count) >>> 0;
    this.bytes -= size - BATCH_HEAD_BYTES;
    return Buffer.concat([head, ...this.messages.splice(0, count)]);
  }
}

/** Game messages leave in payloads of their own, so no number of them holds up a shot. */
export class GameMessageSender {
  private readonly reliable = new Queue(true, MAX_WAITING_RELIABLE_BYTES);
  private readonly unreliable = new Queue(false, MAX_WAITING_UNRELIABLE_BYTES);
  private allowance = BURST;
  private refilledAt = -Infinity;
  /** The two kinds take turns, so that neither starves. */
  private isReliableFirst = false;

  constructor(private readonly channel: Channel) {}

  /** Queues a copy, or returns false if too many wait. */
  add(to: number, bytes: Uint8Array, isReliable: boolean): boolean {
    if (bytes.length > MAX_MESSAGE_BYTES) {
      throw new RangeError(`a game message has at most 1,024 bytes, and this has ${bytes.length}`);
    }
    return (isReliable ? this.reliable : this.unreliable).add(to, bytes);
  }

  /** The payloads that the rate allows now. A batch is repeated each `resendDelay` until it arrives. */
  poll(now: number, resendDelay: number): Buffer[] {
    this.allowance = Math.min(this.allowance + (RATE * (now - this.refilledAt)) / 1e9, BURST);
    this.refilledAt = now;
    const payloads = [];
    while (this.allowance > 0) {
      const payload = this.isReliableFirst
        ? (this.reliablePayload(now, resendDelay) ?? this.unreliablePayload())
        : (this.unreliablePayload() ?? this.reliablePayload(now, resendDelay));
      if (!payload) break;
      this.isReliableFirst = !this.isReliableFirst;
      this.allowance -= Math.max(payload.length, LEAST_PAYLOAD_BYTES);
      payloads.push(payload);
    }
    return payloads;
  }

  /** Messages stay in the queue until a payload can take them, so a backlog leaves in full batches. */
  private reliablePayload(now: number, resendDelay: number): Buffer | undefined {
    const repeats = this.channel.writeGameLane(now, resendDelay);
    if (repeats || this.channel.gameLaneSpan >= MAX_BATCHES_UNDER_WAY) return repeats;
    const batch = this.reliable.takeBatch();
    if (!batch) return;
    this.channel.queueInGameLane(batch);
    return this.channel.writeGameLane(now, resendDelay);
  }

  private unreliablePayload(): Buffer | undefined {
    const batch = this.unreliable.takeBatch();
    return batch && this.channel.writeAlone(batch);
  }
}

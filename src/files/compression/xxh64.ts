// The checksum of zstd, with the seed 0: https://github.com/Cyan4973/xxHash/blob/dev/doc/xxhash_spec.md

const prime1 = 0x9e3779b185ebca87n;
const prime2 = 0xc2b2ae3d27d4eb4fn;
const prime3 = 0x165667b19e3779f9n;
const prime4 = 0x85ebca77c2b2ae63n;
const prime5 = 0x27d4eb2f165667c5n;
const stripeBytes = 32;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint): bigint => wrap((wrap(value) << bits) | (wrap(value) >> (64n - bits)));
const round = (sum: bigint, lane: bigint): bigint => wrap(rotate(sum + lane * prime2, 31n) * prime1);

export class Xxh64 {
  private readonly sums = BigUint64Array.of(prime1 + prime2, prime2, 0n, -prime1);
  private rest = Buffer.alloc(0);
  private length = 0;

  update(chunk: Uint8Array): void {
    const { sums } = this;
    const bytes = Buffer.concat([this.rest, chunk]);
    const lanes = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const end = bytes.length - (bytes.length % stripeBytes);
    // This is `round`, in the form that V8 computes with machine words.
    for (let at = 0; at < end; at += 8) {
      const place = (at >> 3) & 3;
      const sum = BigInt.asUintN(64, (sums[place] as bigint) + lanes.getBigUint64(at, true) * 0xc2b2ae3d27d4eb4fn);
      sums[place] = BigInt.asUintN(64, ((sum << 31n) | (sum >> 33n)) * 0x9e3779b185ebca87n);
    }
    this.rest = bytes.subarray(end);
    this.length += chunk.length;
  }

  /** As much of the digest as a frame holds. */
  low32(): number {
    const { sums, rest, length } = this;
    let hash = prime5;
    if (length >= stripeBytes) {
      hash = [1n, 7n, 12n, 18n].reduce((total, bits, at) => total + rotate(sums[at] as bigint, bits), 0n);
      for (const sum of sums) hash = (hash ^ round(0n, sum)) * prime1 + prime4;
    }
    hash += BigInt(length);
    let at = 0;
    for (; at + 8 <= rest.length; at += 8)
      hash = rotate(hash ^ round(0n, rest.readBigUInt64LE(at)), 27n) * prime1 + prime4;
    for (; at + 4 <= rest.length; at += 4)
      hash = rotate(hash ^ (BigInt(rest.readUInt32LE(at)) * prime1), 23n) * prime2 + prime3;
    for (const byte of rest.subarray(at)) hash = rotate(hash ^ (BigInt(byte) * prime5), 11n) * prime1;
    hash = wrap(hash);
    hash = wrap((hash ^ (hash >> 33n)) * prime2);
    hash = wrap((hash ^ (hash >> 29n)) * prime3);
    return Number(BigInt.asUintN(32, hash ^ (hash >> 32n)));
  }
}

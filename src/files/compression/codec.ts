/** How one compression is read. Any error that is not the system's means a damaged file. */
export interface Codec {
  /** The content, in bounded memory and in new buffers of about `bytes`. It fails where a checksum differs, or the file is cut. */
  decode(file: { readonly path: string; readonly size: number }, bytes: number): AsyncIterable<Uint8Array>;
  /** Fails for a cut file, where that shows without decoding it. */
  checkEnd?(path: string): void;
}

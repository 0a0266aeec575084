import { createWriteStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import {
  DeleteObjectsCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  type S3Client,
} from '@aws-sdk/client-s3';
import type { Shelf } from '../shelf.js';

function locate(path: string): { Bucket: string; Key: string } {
  const [, Bucket = '', Key = ''] = /^s3a?:\/\/([^/]+)\/(.*)$/s.exec(path) ?? [];
  return { Bucket, Key };
}

export function s3Shelf(client: S3Client): Shelf {
  async function* pages(folder: string, Delimiter?: string): AsyncIterable<string[]> {
    const { Bucket, Key } = locate(folder);
    for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix: `${Key}/`, Delimiter })) {
      if (Contents.length > 0) yield Contents.map((object) => object.Key as string);
    }
  }
  return {
    async list(folder) {
      const names: string[] = [];
      for await (const keys of pages(folder, '/'))
        names.push(...keys.map((key) => key.slice(key.lastIndexOf('/') + 1)));
      return names;
    },
    async download(path, file) {
      const { Body } = await client.send(new GetObjectCommand(locate(path)));
      await pipeline(Body as Readable, createWriteStream(file));
    },
    /** The files are a few megabytes each, and the SDK retries only a body that it holds whole. */
    async upload(file, path) {
      await client.send(new PutObjectCommand({ ...locate(path), Body: await readFile(file) }));
    },
    async remove(folder) {
      for await (const keys of pages(folder)) {
        const Delete = { Objects: keys.map((Key) => ({ Key })), Quiet: true };
        await client.send(new DeleteObjectsCommand({ Bucket: locate(folder).Bucket, Delete }));
      }
    },
  };
}

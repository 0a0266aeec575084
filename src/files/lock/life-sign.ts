import { once } from 'node:events';
import { closeSync, constants, openSync, readFileSync, renameSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorCode } from '../if-missing.js';

/**
 * A file in a folder, by which the kernel tells whether the process that made it lives. It lasts through a pause, ends
 * with the process even before that is reaped, and needs no process id.
 */
export interface LifeSign {
  /** Names the kernel, since no other can read the sign. */
  name(folder: string): string;
  /** Gives the function that ends it. Fails where the file system has no such thing. */
  raise(folder: string, name: string): Promise<() => void>;
  /** Undefined where there is no sign, or it cannot be read. */
  isUp(folder: string, name: string): Promise<boolean | undefined>;
}

/** What a sign is called until it is up. */
export const unraised = 'new';

/** A socket's path has room for 107 bytes, so it is reached through its open folder. */
const through = (folder: number, name: string): string => `/proc/self/fd/${folder}/${name}`;

/** Node has no `flock` on Linux. A socket with a path answers across PID, mount and network namespaces. */
const socket: LifeSign = {
  // Two mounts of one share can be two devices, and a socket answers on its own alone.
  name: (folder) => `held-${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}-${statSync(folder).dev}`,
  async raise(folder, name) {
    const opened = openSync(folder, 'r');
    const server = createServer((asker) => asker.destroy()).unref();
    const end = (): void => {
      server.close();
      closeSync(opened);
    };
    try {
      await once(server.listen({ path: through(opened, unraised), exclusive: true }), 'listening');
      server.on('error', () => {});
      // Between bind and listen, it would look like a dead one's.
      renameSync(join(folder, unraised), join(folder, name));
      return end;
    } catch (error) {
      end();
      throw error;
    }
  },
  async isUp(folder, name) {
    const opened = openSync(folder, 'r');
    const asker = connect(through(opened, name));
    try {
      await once(asker, 'connect');
      return true;
    } catch (error) {
      // The queue of a paused process fills up.
      return errorCode(error) === 'EAGAIN' ? true : errorCode(error) === 'ECONNREFUSED' ? false : undefined;
    } finally {
      asker.destroy();
      closeSync(opened);
    }
  },
};

/** A file that is locked as it is opened, so that opening it to `ask` fails with `busy`. */
function lockedFile(flags: { readonly hold: number; readonly ask: number }, busy: string): LifeSign {
  const isUp: LifeSign['isUp'] = async (folder, name) => {
    try {
      closeSync(openSync(join(folder, name), flags.ask));
      return false;
    } catch (error) {
      return errorCode(error) === busy ? true : undefined;
    }
  };
  return {
    name: () => `held-${encodeURIComponent(hostname())}`,
    isUp,
    async raise(folder, name) {
      const opened = openSync(join(folder, name), constants.O_CREAT | constants.O_RDWR | flags.hold, 0o600);
      if (await isUp(folder, name)) return () => closeSync(opened);
      closeSync(opened);
      throw new Error('This file system ignores locks.');
    },
  };
}

// From macOS's <sys/fcntl.h> and libuv's <uv/win.h>. Node passes these flags on, and has no names for them.
const O_SHLOCK = 0x10;
const O_EXLOCK = 0x20;
const UV_FS_O_EXLOCK = 0x1000_0000;

const signs: Partial<Record<NodeJS.Platform, LifeSign>> = {
  linux: socket,
  darwin: lockedFile({ hold: O_EXLOCK, ask: O_SHLOCK | constants.O_NONBLOCK }, 'EAGAIN'),
  win32: lockedFile({ hold: UV_FS_O_EXLOCK, ask: constants.O_RDONLY }, 'EBUSY'),
};

export const lifeSign: LifeSign | undefined = signs[process.platform];

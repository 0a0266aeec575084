interface Waiter {
  readonly size: number;
  enter(): void;
}

/** Admits callers in order while their sizes fit. Unlike p-limit, it forgets at once one that stops waiting. */
export class Room {
  private readonly waiting = new Set<Waiter>();

  constructor(private free: number) {}

  /** The caller must `leave` with the same size in all. */
  enter(size: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        this.waiting.delete(waiter);
        reject(signal.reason);
        this.leave(0);
      };
      const waiter: Waiter = {
        size,
        enter() {
          signal.removeEventListener('abort', giveUp);
          resolve();
        },
      };
      signal.addEventListener('abort', giveUp, { once: true });
      this.waiting.add(waiter);
      this.leave(0);
    });
  }

  leave(size: number): void {
    this.free += size;
    for (const waiter of this.waiting) {
      if (waiter.size > this.free) return;
      this.free -= waiter.size;
      this.waiting.delete(waiter);
      waiter.enter();
    }
  }
}

/** Gives each key a room of its own. */
export function roomsOf(capacity: number): (key: string) => Room {
  const rooms = new Map<string, Room>();
  return (key) => {
    const room = rooms.get(key) ?? new Room(capacity);
    rooms.set(key, room);
    return room;
  };
}

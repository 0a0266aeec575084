import type { Turn } from '../../files/lock.js';
import { type Journal, writeJournal } from './journal.js';

/** Owns a running job's journal. Progress gathers in memory, and writes reach the disk in order. */
export class JournalKeeper {
  private written: Journal | undefined;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly turn: Turn,
    private readonly home: string,
    public journal: Journal,
  ) {}

  save(change?: Partial<Journal>): Promise<void> {
    if (change) this.journal = { ...this.journal, ...change };
    const saved = this.writing.then(async () => {
      const { journal } = this;
      if (journal !== this.written) await writeJournal(this.turn, this.home, journal);
      this.written = journal;
    });
    this.writing = saved.catch(() => {});
    return saved;
  }

  /** For progress, which is no reason to wait or to fail. */
  saveLater(): void {
    this.save().catch(() => {});
  }
}

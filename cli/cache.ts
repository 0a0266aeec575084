import type { Command } from 'commander';

export function addCacheCommands(_parent: Command): void {}

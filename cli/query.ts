import type { Command } from 'commander';

export function addQueryCommands(_parent: Command): void {}

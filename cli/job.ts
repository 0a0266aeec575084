import type { Command } from 'commander';

export function addJobCommands(_parent: Command): void {}

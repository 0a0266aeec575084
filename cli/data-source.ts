import type { Command } from 'commander';

export function addDataSourceCommands(_parent: Command): void {}

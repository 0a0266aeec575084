import type { Command } from 'commander';

export function addPipeCommand(_parent: Command): void {}

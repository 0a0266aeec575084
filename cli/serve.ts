import type { Command } from 'commander';

export function addServeCommand(_parent: Command): void {}

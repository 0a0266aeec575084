import type { Command } from 'commander';

export function addVirtualImportCommand(_parent: Command): void {}

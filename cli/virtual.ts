import type { Command } from 'commander';

export function addVirtualCommands(_parent: Command): void {}

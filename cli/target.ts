import type { Command } from 'commander';

export function addTargetCommands(_parent: Command): void {}

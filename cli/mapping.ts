import type { Command } from 'commander';

export function addMappingCommands(_parent: Command): void {}

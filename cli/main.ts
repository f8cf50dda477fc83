#!/usr/bin/env node
import { program } from 'commander';
import { messageOf } from '../core/errors.js';
import { convertCommand } from './convert.js';
import { copyCommand } from './copy.js';
import { renderCommand } from './render/command.js';
import { serveCommand } from './serve.js';
import { printJson } from './settings.js';
import { upgradeCommand } from './upgrade.js';
import { workerCommand } from './worker.js';

program
  .name('framewell')
  .description('Turns any video into one easy-to-seek format, and renders scenes to video.')
  .addCommand(serveCommand)
  .addCommand(workerCommand)
  .addCommand(copyCommand)
  .addCommand(upgradeCommand)
  .addCommand(convertCommand)
  .addCommand(renderCommand);

try {
  await program.parseAsync();
} catch (error) {
  if (!program.commands.some((command) => command.opts().log === 'json'))
    program.error(`error: ${messageOf(error)}`);
  printJson(messageOf(error), { level: 'error' });
  process.exit(1);
}

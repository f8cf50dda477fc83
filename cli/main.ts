#!/usr/bin/env node
import { program } from 'commander';
import { messageOf } from '../codec/errors.js';
import { convertCommand } from './convert.js';
import { renderCommand } from './render/command.js';
import { serveCommand } from './serve.js';

program
  .name('framewell')
  .description('Turns any video into one easy-to-seek format, and renders scenes to video.')
  .addCommand(serveCommand)
  .addCommand(convertCommand)
  .addCommand(renderCommand);

await program.parseAsync().catch((error: unknown) => program.error(`error: ${messageOf(error)}`));

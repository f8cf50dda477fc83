#!/usr/bin/env node
import { program } from 'commander';
import { messageOf } from '../codec/errors.js';
import { convertCommand } from './convert.js';
import { serveCommand } from './serve.js';

program
  .name('framewell')
  .description('Turns any video into one easy-to-seek format.')
  .addCommand(serveCommand)
  .addCommand(convertCommand);

await program.parseAsync().catch((error: unknown) => program.error(`error: ${messageOf(error)}`));

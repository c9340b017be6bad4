#!/usr/bin/env node
// Starts the binary of the one platform package that npm installed beside this one.
'use strict';

const { spawn } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');

/** @type {{ name: string, optionalDependencies: Record<string, string> }} */
const { name, optionalDependencies } = JSON.parse(readFileSync(join(__dirname, '../package.json'), 'utf8'));

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(2);
}

function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const platformPackage = `${name}-${platform}`;
  if (!(platformPackage in optionalDependencies)) {
    fail(`${name} has no binary for ${platform}. Build agentmd from its source with Cargo`);
  }
  try {
    return require.resolve(`${platformPackage}/${process.platform === 'win32' ? 'agentmd.exe' : 'agentmd'}`);
  } catch {
    return fail(`${platformPackage} is missing. Install ${name} again, without --omit=optional`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
// An editor stops the server by a signal to this process.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', (error) => fail(`agentmd could not be started: ${error.message}`));
child.on('exit', (status, signal) => {
  process.exitCode = status ?? 2;
  if (signal !== null) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});

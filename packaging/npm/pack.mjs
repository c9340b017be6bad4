// Packs one npm package: with --binary, the one for a platform, and otherwise the launcher that users install.
//
// Usage: node packaging/npm/pack.mjs --out FOLDER [--binary FILE [--platform linux-x64]]

import { execSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import process from 'node:process';
import { parseArgs } from 'node:util';

const NAME = 'agentmd-cli';
// The binaries for Linux are static, so none depends on a C library.
const PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-x64'];
const repository = resolve(import.meta.dirname, '../..');

/** @param {string} key A text of Cargo.toml's `[package]`, which comes first in that file. */
function fromCargo(key) {
  return new RegExp(`^${key} = "(.*)"`, 'm').exec(readFileSync(join(repository, 'Cargo.toml'), 'utf8'))?.[1];
}

/** @param {string} stage */
function stageLauncher(stage) {
  cpSync(join(import.meta.dirname, 'bin'), join(stage, 'bin'), { recursive: true });
  cpSync(join(repository, 'README.md'), join(stage, 'README.md'));
  const platformPackages = PLATFORMS.map((platform) => [`${NAME}-${platform}`, fromCargo('version')]);
  return {
    name: NAME,
    description: fromCargo('description'),
    bin: { agentmd: 'bin/agentmd.cjs' },
    engines: { node: '>=18' },
    optionalDependencies: Object.fromEntries(platformPackages),
  };
}

/**
 * @param {string} stage
 * @param {string} binary
 * @param {string} platform
 */
function stageBinary(stage, binary, platform) {
  const [os, cpu] = platform.split('-');
  const executable = join(stage, os === 'win32' ? 'agentmd.exe' : 'agentmd');
  cpSync(binary, executable, { dereference: true });
  chmodSync(executable, 0o755);
  const description = `The agentmd binary for ${platform}. Install ${NAME} instead.`;
  return { name: `${NAME}-${platform}`, description, os: [os], cpu: [cpu], preferUnplugged: true };
}

const { out, binary, platform } = parseArgs({
  options: {
    out: { type: 'string' },
    binary: { type: 'string' },
    platform: { type: 'string', default: `${process.platform}-${process.arch}` },
  },
}).values;
if (out === undefined || (binary !== undefined && !PLATFORMS.includes(platform))) {
  process.stderr.write(`Usage: pack.mjs --out FOLDER [--binary FILE [--platform ${PLATFORMS.join('|')}]]\n`);
  process.exit(2);
}

const stage = mkdtempSync(join(tmpdir(), 'agentmd-npm-'));
try {
  const manifest = binary === undefined ? stageLauncher(stage) : stageBinary(stage, binary, platform);
  const shared = { version: fromCargo('version'), license: fromCargo('license') };
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify({ ...manifest, ...shared }, null, 2)}\n`);
  cpSync(join(repository, 'LICENSE'), join(stage, 'LICENSE'));
  mkdirSync(out, { recursive: true });
  // On Windows only a shell can start npm, so the path goes by the environment and needs no quoting.
  const env = { ...process.env, npm_config_pack_destination: resolve(out) };
  execSync('npm pack --loglevel=warn', { cwd: stage, env, stdio: 'inherit' });
} finally {
  rmSync(stage, { recursive: true });
}

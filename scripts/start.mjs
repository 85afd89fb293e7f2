import './ready.mjs';

// npm runs scripts from the project's root; the user's relative paths mean the folder they typed the command in.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) process.argv.push('demo');
await import('../dist/cli.js');

// A child enters its folder before it takes its `uid`, and a privileged parent's groups go with `gid` alone too.
const { execFileSync, spawnSync } = require('child_process');
const { dir } = require('../../helpers/scratch.cjs');

const isRoot = process.getuid() === 0;
const [uid, gid] = isRoot ? [65534, 65534] : [process.getuid(), process.getgid()];
if (isRoot) process.setgroups([4, 5]);

const groupsWith = (options) => execFileSync('id', ['-G'], { encoding: 'utf8', ...options }).trim();
console.log('only the groups that it could not drop:', groupsWith({ gid }) === (isRoot ? `${gid}` : groupsWith()));
const { status, error } = spawnSync('/bin/true', { uid, cwd: dir });
console.log('in a folder that only the parent may enter:', status, error?.code);

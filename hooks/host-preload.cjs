// msd-run has node load this first. In the host, it turns the inline publish into a marker.
// The function that it replaces is private, so on any surprise the host publishes as before.
'use strict';
try {
  const fs = require('fs');
  const path = require('path');
  const main = fs.realpathSync(process.argv[1]);
  if (/^[gm]sd-tools\.cjs$/.test(path.basename(main))) {
    const [program, ...words] = JSON.parse(process.env.MSD_RUN_MARKER);
    const contract = require(path.join(path.dirname(main), 'lib', 'state-contract.cjs'));
    const inline = contract.publishStateContract;
    if (typeof inline === 'function') {
      contract.publishStateContract = function (cwd, ...rest) {
        try {
          // Only for the log: `phase add`, `query phase.add`.
          const named = process.argv.slice(2).filter((word) => /^[a-z][a-z.-]*$/.test(word) && word !== 'query');
          const boundary = named.join('.').split('.').slice(0, 2).join(' ') || 'host';
          const marker = require('child_process').spawnSync(
            program,
            [...words, path.resolve(cwd), boundary, String(process.pid)],
            { stdio: 'ignore', timeout: 5000, windowsHide: true },
          );
          if (marker.status === 0) return { published: false, reason: 'left to msd-publisher' };
        } catch {}
        return inline.call(this, cwd, ...rest);
      };
    }
  }
} catch {}

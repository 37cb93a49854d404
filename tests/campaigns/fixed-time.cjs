// GSD stamps the time into STATE.md. With this preload, both sides get the same bytes.
Date.prototype.toISOString = () => "2026-01-01T00:00:00.000Z";

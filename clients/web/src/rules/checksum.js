/** A game's `line`: the CRC-32 of its commands, each followed by a space. With none it is 0. */

/** @param {number} line of the commands so far @param {string} command */
export function lineAfter(line, command) {
  let crc = ~line;
  for (const byte of new TextEncoder().encode(`${command} `)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

// Packs texts into a ZIP archive, uncompressed. Browsers have no call for that.

const NAMES_ARE_UTF8 = 0x800;

/** @param {{ name: string, text: string }[]} files */
export function zip(files) {
  const now = new Date();
  const time = (now.getHours() << 11) | (now.getMinutes() << 5);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  let [body, directory] = [new Blob(), new Blob()];
  for (const file of files) {
    const [name, text] = [file.name, file.text].map((text) => new TextEncoder().encode(text));
    const sizes = [...long(crc32(text)), ...long(text.length), ...long(text.length), name.length, 0];
    const facts = [10, NAMES_ARE_UTF8, 0, time, date, ...sizes];
    directory = new Blob([
      directory,
      words([...long(0x02014b50), 10, ...facts, 0, 0, 0, 0, 0, ...long(body.size)]),
      name,
    ]);
    body = new Blob([body, words([...long(0x04034b50), ...facts]), name, text]);
  }
  const end = [...long(0x06054b50), 0, 0, files.length, files.length, ...long(directory.size), ...long(body.size), 0];
  return new Blob([body, directory, words(end)]);
}

/** @param {number} number */
function long(number) {
  return [number & 0xffff, number >>> 16];
}

/** @param {number[]} numbers Each of 16 bits. */
function words(numbers) {
  return Uint8Array.from(numbers.flatMap((number) => [number & 0xff, number >>> 8]));
}

/** @param {Uint8Array} bytes */
export function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

// The picture of a box that the model did not cut.

/** @type {Map<string, Promise<HTMLImageElement>>} */
const photos = new Map();

/** @param {string} address @returns {Promise<HTMLImageElement>} */
function loaded(address) {
  return new Promise((resolve, reject) => {
    const image = element("img", {
      onload: () => resolve(image),
      onerror: () => reject(new Error("A picture could not be loaded.")),
      src: address,
    });
  });
}

/** A box of a sheet's photo as a PNG in a data URL: upright, with a margin, and in the photo's own pixels. @param {Sheet} sheet @param {Box} box */
async function cropped(sheet, box) {
  const loading = photos.get(sheet.photo) ?? loaded(sheet.photo);
  photos.clear();
  const photo = await loading;
  photos.set(sheet.photo, loading);
  const [left, top] = [0, 1].map((axis) => Math.max(box[axis] - 2, 0));
  const [width, height] = [left, top].map(
    (start, axis) => Math.min(box[axis] + box[axis + 2] + 2, sheet.size[axis]) - start,
  );
  const shrink = Math.min(1, 400 / Math.max(width, height));
  const [across, down] = (sheet.quarters % 2 ? [height, width] : [width, height]).map((side) =>
    Math.ceil(side * shrink),
  );
  const canvas = element("canvas", { width: across, height: down });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.translate(across / 2, down / 2);
  context.rotate((sheet.quarters * Math.PI) / 2);
  context.scale(shrink, shrink);
  context.drawImage(photo, -left - width / 2, -top - height / 2, sheet.size[0], sheet.size[1]);
  return canvas.toDataURL();
}

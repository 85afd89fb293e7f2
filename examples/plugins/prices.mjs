// The `page` hook: turns a product's price into a number, and drops what is sold out.

/** @type {import('nephila').Plugin} */
export default {
  name: 'prices',
  page(page) {
    if (page.query('.sold-out')) return false;
    const amount = page.query('.price')?.text.match(/\d[\d,]*(\.\d+)?/)?.[0];
    if (!amount) return;
    page.fields.price = Number(amount.replaceAll(',', ''));
    page.fields.photos = page.queryAll('.gallery img').map((image) => image.attribute('src'));
  },
};

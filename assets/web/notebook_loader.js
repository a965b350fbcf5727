// A notebook has no address for our modules. Their sources come with the widget, and get addresses here.

function load({ entry, sources }) {
  const addresses = {};
  const address = (name) => {
    if (!addresses[name]) {
      const source = sources[name].replace(/from "\.\/(\w+\.js)"/g, (_, other) => `from "${address(other)}"`);
      addresses[name] = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    }
    return addresses[name];
  };
  return import(address(entry));
}

export default {
  async render(view) {
    const scripts = view.model.get("scripts");
    const modules = (globalThis.linklabModules ??= {});
    return (await (modules[scripts.tag] ??= load(scripts))).render(view);
  },
};

function (operation, number, text) {
  // Runs in a world of its own in each frame, where the page's scripts can neither see nor change it.
  const known = (globalThis.known ??= { numbers: new WeakMap(), controls: new Map() });
  const MAX_CHARS = 2000000;
  const CARD = /\bcc[-_]|\bcard\b|card.?(num|no|holder|exp)|credit|security.?code|expir|cvv|cvc|\bcsc\b|卡號|卡号|信用卡|安全碼|末三碼|有效(期限|年月)/i;
  const PASSWORD = /passw|pwd|\bpin\b|one-time-code|密碼|密码/i;
  const AMOUNT = /(NT\$|US\$|[$€£¥])\s?[\d,.]*\d|\d[\d,.]*\s?元/g;
  const CONTROLS = "a[href], button, input, select, textarea";

  const tidy = (words, limit = 120) => (words ?? "").replace(/\s+/g, " ").trim().slice(0, limit).toWellFormed();
  // A form's fields can shadow its properties.
  const attribute = (element, name) => Element.prototype.getAttribute.call(element, name) ?? "";
  const isShown = (element) => Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
  const isField = (element) => ["input", "select", "textarea"].includes(element.localName);
  const within = (root) => [...root.querySelectorAll("*")].flatMap((one) => (one.shadowRoot ? [one, ...within(one.shadowRoot)] : one));
  const all = (selector) => within(document).filter((one) => Element.prototype.matches.call(one, selector));

  function isCardNumber(value = "") {
    const digits = [...value.replace(/[ -]/g, "")].reverse().map(Number);
    const sum = digits.reduce((sum, digit, at) => sum + (at % 2 ? ((digit * 2) % 10) + (digit > 4) : digit), 0);
    return digits.length >= 14 && digits.length <= 19 && sum % 10 === 0;
  }

  function roleOf(element) {
    const { localName: tag, type } = element;
    const role = attribute(element, "role");
    if (tag === "form" || tag === "label" || tag === "body" || tag === "html") return null;
    if (tag === "input" || tag === "button") {
      if (element.form && (type === "submit" || type === "image")) return "submit";
      if (["submit", "image", "button", "reset"].includes(type)) return role === "tab" ? "tab" : "button";
      return ["checkbox", "radio", "file", "hidden"].includes(type) ? type : "field";
    }
    if (tag === "select") return "select";
    if (tag === "textarea" || (element.isContentEditable && !element.parentElement?.isContentEditable)) return "field";
    if (role === "tab" || tag === "summary") return "tab";
    if (tag === "a" && element.hasAttribute("href") && role !== "button") {
      return /^(#?$|javascript:)/i.test(attribute(element, "href").trim()) ? "button" : "link";
    }
    const isMarked = /^(button|link|menuitem|option|checkbox|radio|switch)/.test(role) || element.hasAttribute("onclick");
    const pointer = (one) => one && getComputedStyle(one).cursor === "pointer";
    const looksIt = () => pointer(element) && !pointer(element.parentElement) && element.textContent.length < 200;
    return (isMarked || looksIt()) && !element.querySelector(CONTROLS) ? "button" : null;
  }

  function labelOf(element) {
    const own = isField(element) ? (/^(submit|button|reset)$/.test(element.type) ? element.value : "") : element.isContentEditable ? "" : element.innerText;
    const names = ["aria-label", "placeholder", "title", "alt", "name"].map((name) => attribute(element, name));
    const labels = [...(element.labels ?? [])].map((label) => [...label.childNodes].filter((node) => node !== element).map((node) => node.textContent).join(""));
    return [own, ...labels, ...names, element.querySelector("img[alt]")?.alt].map((words) => tidy(words)).find(Boolean) ?? "";
  }

  const hintsOf = (element) => [element.localName, labelOf(element), ...["type", "role", "name", "id", "autocomplete"].map((name) => attribute(element, name))].join(" ");
  const isCard = (element) => roleOf(element) === "field" && (CARD.test(hintsOf(element)) || isCardNumber(element.value));
  const isSecret = (element) => /^(field|select)$/.test(roleOf(element)) && (isCard(element) || [CARD, PASSWORD].some((sign) => sign.test(hintsOf(element))));

  function valueOf(element) {
    const role = roleOf(element);
    if (role === "checkbox" || role === "radio") return element.checked ? "✓" : "";
    if (role === "file") return [...element.files].map((file) => file.name).join(", ").toWellFormed();
    const value = role === "select" ? [...element.selectedOptions].map((option) => option.label).join(", ") : (element.value ?? element.innerText);
    return isSecret(element) && value ? "••••" : value.slice(0, 5000).toWellFormed();
  }

  function read() {
    const [parts, numbers, links] = [[], [], {}];
    let size = 0;
    const add = (words) => (size += parts[parts.push(words) - 1].length);
    function control(element, role) {
      if (!known.numbers.has(element)) known.numbers.set(element, number++);
      const n = known.numbers.get(element);
      known.controls.set(n, element);
      numbers.push(n);
      if (role === "link") links[n] = new URL(attribute(element, "href"), document.baseURI).href;
      const hasValue = /^(field|select|checkbox|radio|file)$/.test(role) && valueOf(element);
      const options = role === "select" ? ` of ${[...element.options].slice(0, 40).map((option) => tidy(option.label, 40)).join("|")}` : "";
      const kind = isSecret(element) ? "secret" : /^(date|time|month|week|number)/.test(element.type) ? `${element.type} ${role}` : role;
      add(` [${n} ${kind}${element.disabled ? " disabled" : ""}: ${labelOf(element)}${hasValue ? ` = ${tidy(hasValue)}` : ""}${options}] `);
    }
    function walk(node, depth) {
      if (node.nodeType === Node.TEXT_NODE) return add(node.data.replace(/\s+/g, " "));
      if (!(node instanceof Element) || size > MAX_CHARS || depth > 500) return;
      const { display } = getComputedStyle(node);
      const hasShownLabel = [...(node.labels ?? [])].some(isShown);
      if (/^(script|style|noscript|iframe)$/.test(node.localName) || !(display === "contents" || isShown(node) || hasShownLabel)) return;
      const role = (URL.canParse(attribute(node, "href"), document.baseURI) || !attribute(node, "href")) && roleOf(node);
      const gap = display === "table-cell" ? " | " : /^(inline|contents)/.test(display) && node.localName !== "br" ? "" : "\n";
      add(gap + (/^h[1-6]$/.test(node.localName) ? "# " : ""));
      if (role) {
        if (role !== "hidden") control(node, role);
      } else if (node.localName === "video" || node.localName === "audio") {
        add(` (${node.localName} ${node.paused ? "paused" : "playing"}) `);
      } else {
        const slotted = node.localName === "slot" ? node.assignedNodes({ flatten: true }) : null;
        for (const child of slotted ?? (node.shadowRoot ?? node).childNodes) walk(child, depth + 1);
      }
      add(gap === "\n" ? gap : "");
    }
    if (innerWidth > 1 && document.body) walk(document.body, 0);
    const lines = parts.join("").split("\n").map((line) => line.replace(/ +/g, " ").trim()).filter(Boolean);
    return { url: location.href, title: tidy(document.title), text: lines.join("\n").toWellFormed(), numbers, links, next: number };
  }

  // The words of its row, which say what a bare "Delete" is for. A countdown is left out.
  function around(element) {
    let row = element.parentElement;
    while (row && tidy(row.innerText) === tidy(element.innerText)) row = row.parentElement;
    return row && row !== document.body ? tidy(row.innerText.replace(/\d+:\d\d(:\d\d)?/g, ""), 160) : "";
  }

  function describe(element) {
    const role = roleOf(element);
    const near = all("input, select, textarea, [contenteditable]").filter((one) => (one.form ?? null) === (element.form ?? null));
    const fields = near.filter((one) => /^(field|select|checkbox|radio|file|hidden)$/.test(roleOf(one))).slice(0, 200);
    const target = element.form && (attribute(element, "formaction") || attribute(element.form, "action"));
    return {
      role,
      input_type: element.localName === "input" ? element.type : "",
      label: labelOf(element),
      hints: hintsOf(element),
      around: around(element),
      posts: Boolean(element.form) && /post/i.test(attribute(element.form, "method")),
      is_secret: isSecret(element),
      is_scripted: ["data-method", "data-turbo-method", "data-confirm", "hx-post", "hx-delete"].some((name) => element.hasAttribute(name)),
      leads_to: role === "link" || element.form ? new URL(target ?? attribute(element, "href"), document.baseURI).href : null,
      fields: fields.map((one) => ({ number: known.numbers.get(one) ?? null, role: roleOf(one), label: labelOf(one), hints: hintsOf(one), value: valueOf(one) })),
    };
  }

  function place() {
    const heading = tidy(all("h1").find(isShown)?.innerText);
    const amounts = [...new Set(document.body?.innerText.match(AMOUNT))].slice(-12);
    return { url: location.href, title: `${tidy(document.title)} ${heading}`, has_card: all("input").filter(isShown).some(isCard), amounts };
  }

  // Events go to the element itself and not to a point, so nothing that lies over it can take the click.
  function click(element) {
    element.scrollIntoView({ block: "center" });
    element.focus?.();
    for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      element.dispatchEvent(new PointerEvent(name, { bubbles: true, cancelable: true, composed: true, view: window }));
    }
    return true;
  }

  function fill(element) {
    element.focus();
    if (element.getRootNode().activeElement !== element || isSecret(element)) return false;
    if (element.select) element.select();
    else getSelection().selectAllChildren(element);
    if (/^(date|time|month|week|range|color)/.test(element.type) || !document.execCommand(text ? "insertText" : "delete", false, text)) element.value = text;
    return changed(element);
  }

  function choose(element) {
    const wanted = [...element.options].filter((option) => !option.disabled);
    const option = wanted.find((one) => tidy(one.label) === text) ?? wanted.find((one) => one.label.includes(text) || one.value === text);
    return Boolean(option) && (option.selected = true) && changed(element);
  }

  // The text is JSON with the file's name, type and content in Base64.
  function upload(element) {
    const { name, type, data } = JSON.parse(text);
    const files = new DataTransfer();
    for (const earlier of element.multiple ? element.files : []) files.items.add(earlier);
    files.items.add(new File([Uint8Array.from(atob(data), (one) => one.charCodeAt(0))], name, { type }));
    element.files = files.files;
    return changed(element);
  }

  function changed(element) {
    for (const name of ["input", "change"]) element.dispatchEvent(new Event(name, { bubbles: true }));
    return true;
  }

  if (operation === "read") return read();
  if (operation === "secrets") return all("input").filter(isSecret).map((one) => one.value.toWellFormed()).filter(Boolean);
  if (operation === "place") return place();
  if (operation === "scroll") return scrollBy(0, number * document.documentElement.scrollHeight) ?? true;
  const element = known.controls.get(number);
  return element?.isConnected ? { describe, click, fill, choose, upload, value: valueOf }[operation](element) : null;
}

// The service worker. It keeps the page's files for when there is no connection, and shows pushed notices.

/** The bundle's files. The build puts this list before the script. */
declare const ASSETS: string[];

const worker = self as unknown as ServiceWorkerGlobalScope;
const cacheName = ASSETS.join();

worker.addEventListener("install", (event) => {
  const kept = caches.open(cacheName).then((cache) => cache.addAll(["/", "/icon.svg", ...ASSETS]));
  event.waitUntil(kept.then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  const stale = caches.keys().then((names) => names.filter((name) => name !== cacheName));
  event.waitUntil(stale.then((names) => Promise.all(names.map((name) => caches.delete(name)))));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || new URL(request.url).pathname.startsWith("/api/")) return;
  const kept = async () => (await caches.match(request)) ?? Response.error();
  // A tunnel whose computer is asleep answers with an error of its own.
  event.respondWith(fetch(request).then((response) => (response.status >= 500 ? kept() : response), kept));
});

worker.addEventListener("push", (event) => {
  const [title = "guanjia", ...rest] = (event.data?.text() ?? "").split("\n");
  event.waitUntil(worker.registration.showNotification(title, { body: rest.join("\n"), icon: "/icon.svg" }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const windows = worker.clients.matchAll({ type: "window" });
  event.waitUntil(windows.then(([open]) => open?.focus() ?? worker.clients.openWindow("/")));
});

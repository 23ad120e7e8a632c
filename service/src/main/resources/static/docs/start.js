const STREAM_MILLISECONDS = 2000;

// Swagger UI shows an answer once it has ended, which a stream of events never does.
async function fetchBriefly(url, request) {
  const response = await fetch(url, request);
  if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
    return response;
  }
  const reader = response.body.getReader();
  const timer = setTimeout(() => reader.cancel(), STREAM_MILLISECONDS);
  const chunks = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
  }
  clearTimeout(timer);
  return new Response(new Blob(chunks), response);
}

const place = (entry) => entry.getIn(["operation", "x-order"]);

SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#api",
  deepLinking: true,
  tryItOutEnabled: true,
  operationsSorter: (one, other) => place(one) - place(other),
  requestInterceptor: (request) => Object.assign(request, { userFetch: fetchBriefly }),
  // No validator: it is a service on the internet, and management networks are closed.
  validatorUrl: null,
});

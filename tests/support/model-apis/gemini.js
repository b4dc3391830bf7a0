// Google's Gemini API.

export const PATH = /:(streamG|g)enerateContent/;

export function history({ contents }) {
  const responses = contents.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []));
  return {
    moves: contents.filter(({ parts }) => parts.some((part) => part.functionCall)).length,
    results: responses.map(({ response }) => JSON.stringify(response)),
  };
}

export function reply(calls, _request, url) {
  const parts = calls?.map(({ name, input }) => ({ functionCall: { name, args: input } })) ?? [
    { text: "Done." },
  ];
  const answer = {
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
  };
  return url.includes(":stream") ? [answer] : answer;
}

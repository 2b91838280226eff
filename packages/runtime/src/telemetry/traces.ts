import { type Attributes, ROOT_CONTEXT, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, RandomIdGenerator, TracerProvider } from "@opentelemetry/sdk-trace";
import { clip, peak, stepOf, type TimedEvent } from "@qualm/core";
import { type EventLog, sha256 } from "@qualm/log";
import type { Journal } from "../journal.ts";
import { attribute, exportTimeoutMs, operation, serviceResource } from "./conventions.ts";
import type { Telemetry } from "./open.ts";

interface SpanFacts {
  operation: string;
  subject: string;
  from: number;
  attributes: Attributes;
  error?: string;
}

const traceIdOf = ({ id, state }: Journal): string =>
  sha256(`trace ${state.start.ancestors?.[0]?.run ?? id}`).slice(0, 32);
const spanIdOf = (run: string): string => sha256(`span ${run}`).slice(0, 16);

/**
 * Spans are made from committed events, and their ids from the run's id. So a run is one trace whichever processes
 * drive it, and no process has to outlive a span. Arguments and results are left out.
 */
export function openTraces(log: EventLog): Telemetry {
  const random = new RandomIdGenerator();
  let next = { traceId: "", spanId: "" };
  const provider = new TracerProvider({
    resource: serviceResource(),
    idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
    spanProcessors: [
      new BatchSpanProcessor({
        exporter: new OTLPTraceExporter({ timeoutMillis: exportTimeoutMs }),
        scheduledDelayMillis: 500,
        maxQueueSize: 20_000,
      }),
    ],
  });
  const tracer = provider.getTracer("qualm");

  const emit = (run: Journal, event: TimedEvent, facts: SpanFacts): void => {
    const isRunSpan = facts.operation === operation.run;
    const parent = isRunSpan ? run.state.start.ancestors?.at(-1)?.run : run.id;
    next = { traceId: traceIdOf(run), spanId: isRunSpan ? spanIdOf(run.id) : random.generateSpanId() };
    const context = parent
      ? trace.setSpanContext(ROOT_CONTEXT, {
          traceId: next.traceId,
          spanId: spanIdOf(parent),
          traceFlags: TraceFlags.SAMPLED,
        })
      : ROOT_CONTEXT;
    const attributes = {
      [attribute.operation]: facts.operation,
      [attribute.agent]: run.state.agent,
      [attribute.run]: run.id,
      ...facts.attributes,
    };
    const span = tracer.startSpan(
      `${facts.operation} ${facts.subject}`,
      { startTime: new Date(facts.from), attributes },
      context,
    );
    if (facts.error)
      span.setStatus({ code: SpanStatusCode.ERROR, message: clip(log.redacted(facts.error, run.state.secrets), 500) });
    span.end(new Date(event.at));
  };

  return {
    observe(run, events) {
      for (const event of events) {
        const facts = factsOf(run, event);
        if (facts) emit(run, event, facts);
      }
    },
    close: () => provider.shutdown(),
  };
}

function factsOf({ state }: Journal, event: TimedEvent): SpanFacts | undefined {
  switch (event.type) {
    case "plan.proposed": {
      const model = state.start.goal?.model.name ?? "";
      const attributes = { [attribute.model]: model, [attribute.tokens]: event.data.tokens };
      return { operation: operation.turn, subject: model, from: event.at - event.data.milliseconds, attributes };
    }
    case "step.checked": {
      const { step, decision, case: subject } = event.data;
      const attributes = {
        [attribute.call]: step,
        [attribute.verdict]: decision.verdict,
        [attribute.cost]: peak(decision.cost),
      };
      return { operation: operation.check, subject: subject.action.tool, from: event.at, attributes };
    }
    case "step.finished": {
      const { step, part, error } = event.data;
      const act = stepOf(state, step).acts[part];
      if (!act) return undefined;
      const attributes = { [attribute.tool]: act.action.tool, [attribute.call]: step, [attribute.part]: part };
      return { operation: operation.tool, subject: act.action.tool, from: act.startedAt, attributes, error };
    }
    case "run.ended": {
      // A later undo ends the run a second time, and its span has been sent.
      if (state.endCount > 1) return undefined;
      const { status } = event.data;
      const error = status === "completed" ? undefined : status;
      return {
        operation: operation.run,
        subject: state.start.agent,
        from: state.startedAt,
        attributes: { [attribute.status]: status },
        error,
      };
    }
    default:
      return undefined;
  }
}

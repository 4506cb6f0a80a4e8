import {
  circuitBreaker,
  type CircuitBreakerPolicy,
  CircuitState,
  ConsecutiveBreaker,
  isBrokenCircuitError,
  type Policy,
} from "cockatiel";

/** A circuit breaker that never makes a caller wait for another's trial. */
export class Breaker {
  private readonly circuit: CircuitBreakerPolicy;

  constructor(
    private readonly faults: Policy,
    failures: number,
    pauseMs: number,
  ) {
    this.circuit = circuitBreaker(faults, {
      breaker: new ConsecutiveBreaker(failures),
      halfOpenAfter: pauseMs,
    });
  }

  get isClosed(): boolean {
    return this.circuit.state === CircuitState.Closed;
  }

  /** Undefined if `work` was skipped, or ended in one of the faults. Any other error is thrown. */
  async attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    if (this.circuit.state === CircuitState.HalfOpen) return undefined;
    try {
      return await this.circuit.execute(work);
    } catch (error) {
      if (isBrokenCircuitError(error) || this.faults.options.errorFilter(error as Error)) return undefined;
      throw error;
    }
  }
}

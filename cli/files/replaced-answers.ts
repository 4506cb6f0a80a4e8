// An export lists the answers that a rewind removed after a thumbs-down apart from its turns.

interface Placed {
  readonly id: string;
  readonly responseId: string;
  readonly replyTo?: string | null;
  readonly createdAt: string;
}

/**
 * Puts each answer among the turns, by its time. A regeneration sends the message again, so an answer that is
 * older than its message goes just after it, and takes its time.
 */
export function withReplacedAnswers<Turn extends Placed>(
  turns: readonly Turn[],
  answers: readonly Turn[],
): Turn[] {
  const placed = answers.map((answer) => {
    const resent = turns.find(({ id, responseId }) => responseId === answer.replyTo && id > answer.id);
    const { id, createdAt } = resent ?? answer;
    return { place: id, turn: { ...answer, createdAt } };
  });
  return [...turns.map((turn) => ({ place: turn.id, turn })), ...placed]
    .sort((a, b) => Number(a.place > b.place) - Number(a.place < b.place))
    .map(({ turn }) => turn);
}

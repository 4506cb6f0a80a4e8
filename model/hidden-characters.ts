/**
 * The characters that let two ids look alike: spaces, those that are not drawn, and accents that are stored apart
 * from their letter. Whatever shows an id to a person makes these visible. A pattern for the flags `gu`.
 */
export const HIDDEN_CHARACTER =
  "[\\p{White_Space}\\p{Default_Ignorable_Code_Point}\\p{Cf}\\p{Cc}\\u2800\\u0300-\\u036f\\u3099\\u309a]";

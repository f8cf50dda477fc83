/**
 * A listener for a list's `click` that makes a double click count once. The first click changes
 * the buttons, so the second would land on one that the user has not seen, such as a confirmation.
 */
export const singleClicks = {
  capture: true,
  handleEvent(event: MouseEvent): void {
    if (event.detail > 1 && (event.target as Element).closest('button')) event.stopPropagation();
  },
};

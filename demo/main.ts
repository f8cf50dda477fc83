import 'framewell/elements';

const tab = document.querySelector('video-tab')!;
const input = document.querySelector('input')!;

function open(files: FileList | null | undefined): void {
  if (files?.length) tab.src = files[0];
}

input.addEventListener('change', () => open(input.files));
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  event.preventDefault();
  open(event.dataTransfer?.files);
});

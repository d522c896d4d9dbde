// three.js is the user's to install, so its types are not at hand when these files are checked.
declare module "three";

/** Folders: their safety, their manifests, and the tools that read them. */
package xfer.suites.folders;

// The part of the validator that is used here; its package has no types.
declare module "gltf-validator" {
  interface Issue {
    code: string;
    message: string;
    pointer?: string;
    /** 0 is an error and 1 a warning. */
    severity: number;
  }

  export function validateBytes(
    bytes: Uint8Array,
    options: { maxIssues: number },
  ): Promise<{ issues: { messages: Issue[] } }>;
}

export const RULE_KINDS = ["stops", "blocked", "patches", "allowances", "advisories"] as const;

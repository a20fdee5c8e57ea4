// Turns a JSON Schema into inputs. The schemas come from th.catalogue() and th.screen().

import { h, newId } from "./dom.js";
import { same } from "./state.js";

// Returns the inputs for an object's properties, and a function that reads their values.
// A value that equals its default is left out.
export function inputsFor(schema, values = {}, { withSteppers = false } = {}) {
  const parts = Object.entries(schema.properties).map(([name, property]) => {
    const part =
      property.type === "object"
        ? inputsFor(property, values[name], { withSteppers })
        : labelled(
            name,
            property,
            name in values ? values[name] : property.default,
            schema.required,
            withSteppers,
          );
    return { name, property, ...part };
  });
  const read = () =>
    Object.fromEntries(
      parts
        .map(({ name, property, read }) => [name, read(), property.default])
        .filter(([, value, usual]) => value !== undefined && !same(value, usual))
        .map(([name, value]) => [name, value]),
    );
  return { elements: parts.map((part) => part.elements), read };
}

// Keeps only some of an object schema's properties.
export function only(schema, isWanted) {
  const entries = Object.entries(schema.properties).filter(([name]) => isWanted(name));
  return { ...schema, properties: Object.fromEntries(entries) };
}

function labelled(name, property, value, required, withSteppers) {
  const [schema, ...others] = property.anyOf ?? [property];
  const whenBlank = others.some((other) => other.type === "null") ? null : undefined;
  const { input, read } = control(schema, value, whenBlank);
  const hint = property.description && h("small", { id: newId() }, property.description);
  input.name = name;
  input.required = required.includes(name) && input.type !== "checkbox";
  if (hint) input.setAttribute("aria-describedby", hint.id);
  const title = (property.title ?? name).replaceAll("_", " ");
  const label = h("label", {}, h("span", {}, title), input);
  const stepper = withSteppers && schema.type === "integer" && stepperFor(input, title);
  return {
    elements: h(
      `div.input.${input.type === "checkbox" ? "check" : ""}`,
      {},
      stepper ? h("div.stepper", { "data-keypad": true }, label, stepper) : label,
      hint,
    ),
    read,
  };
}

// Buttons that change a number, so that nobody need type on a phone.
function stepperFor(input, title) {
  return [
    h("button", { "aria-label": `Lower ${title}`, onclick: () => input.stepDown() }, "−"),
    h("button", { "aria-label": `Raise ${title}`, onclick: () => input.stepUp() }, "+"),
  ];
}

function control(schema, value, whenBlank) {
  const choices = schema.type === "boolean" && whenBlank === null ? [true, false] : schema.enum;
  if (choices) {
    const options = choices.map((choice, at) =>
      h("option", { value: at, selected: choice === value }, `${choice}`),
    );
    const blank =
      (whenBlank === null || !choices.includes(value)) && h("option", { value: "" }, "–");
    const input = h("select", {}, blank, options);
    return { input, read: () => (input.value === "" ? whenBlank : choices[input.value]) };
  }
  if (schema.type === "boolean") {
    const input = h("input", { type: "checkbox", checked: Boolean(value) });
    return { input, read: () => input.checked };
  }
  if (schema.type === "integer" || schema.type === "number") {
    const step = schema.type === "integer" ? 1 : "any";
    const input = h("input", {
      type: "number",
      min: schema.minimum,
      max: schema.maximum,
      step,
      value,
    });
    return { input, read: () => (input.value === "" ? whenBlank : Number(input.value)) };
  }
  const isList = schema.type === "array";
  const text = isList ? value?.join(", ") : value;
  const placeholder = isList ? "a list, with commas" : schema.examples?.[0];
  const input = h("input", { type: "text", value: text, maxlength: schema.maxLength, placeholder });
  const read = () => {
    if (input.value.trim() !== "") return isList ? items(input.value, schema.items) : input.value;
    if (whenBlank === null || value === undefined) return whenBlank;
    return isList ? [] : "";
  };
  return { input, read };
}

// Whatever is not a proper item is passed on as text, so that Python can say what is wrong with it.
function items(text, schema) {
  const isNumeric = ["integer", "number"].includes(schema.type);
  return text
    .split(isNumeric ? /[\s,]+/ : ",")
    .map((word) => word.trim())
    .filter(Boolean)
    .map((word) => {
      if (isNumeric) return Number.isNaN(Number(word)) ? word : Number(word);
      const choices = schema.type === "boolean" ? [true, false] : schema.enum;
      return choices?.find((choice) => `${choice}` === word) ?? word;
    });
}

const find = (words) => ['Open /catalogue', `Fill "Search" with "${words}"`, 'Click "Find"'];
const update = (...steps) => ['Open /basket', ...steps, 'Click "Update"'];
const save = (...steps) => [
  'Open /profile',
  'Fill "Name" with "Reader [[unique]]"',
  ...steps,
  'Click "Save"',
];
const wish = ['Open /wishes', 'Fill "Title" with "Book [[unique]]"'];

/** A bug of the bookshop, the criterion that it breaks, and steps that tell the two builds apart. All are model-written. */
// biome-ignore format: a table reads best with a row a line
export const cases = [
  ['welcome', 'The front page is headed "Welcome to the bookshop"', ['See heading "Welcome to the bookshop"']],
  ['threshold', 'The front page says that delivery is free over 500', ['See "Delivery is free over 500"']],
  ['help link', 'Getting help from the front page leads to the help page', ['Click "Get help"', 'See heading "Help"']],
  ['returns', 'Opening Returns on the help page says that books can come back within 30 days', ['Open /help', 'Click text "Returns"', 'See "Within 30 days"']],
  ['tooltip', 'Hovering over ISBN on the help page explains that it is a book number', ['Open /help', 'Hover over text "ISBN"', 'See "A book number"']],
  ['contact', 'Contact us, on the help page, opens a dialog with a field for the message', ['Open /help', 'Click "Contact us"', 'See textbox "Message"']],
  ['escape', 'Escape closes the contact dialog on the help page', ['Open /help', 'Click "Contact us"', 'See dialog "Contact"', 'Press Escape', 'Don\'t see dialog "Contact"']],
  ['all books', 'The catalogue lists all four books', ['Open /catalogue', 'Count 4 of listitem within list "Books"']],
  ['search', 'Searching the catalogue for "Tea" leaves one book', [...find('Tea'), 'Count 1 of listitem within list "Books"']],
  ['case', 'Search ignores letter case: "bridges" finds the one book', [...find('bridges'), 'Count 1 of listitem within list "Books"']],
  ['no results', 'A search that matches nothing says "No books found"', [...find('[[unique]]'), 'See "No books found"']],
  ['genre', 'Choosing the genre Fiction leaves two books', ['Open /catalogue', 'Select "Fiction" in "Genre"', 'Count 2 of listitem within list "Books"']],
  ['sort', 'Cheapest first puts Monsoon Tales at the top of the catalogue', ['Open /catalogue', 'Click "Cheapest first"', { do: 'expect_text', text: 'Monsoon Tales', target: { role: 'listitem', nth: 1 } }]],
  ['redirect', 'The old address /books leads to the catalogue', ['Open /books', 'See heading "Catalogue"']],
  ['api', '/api/stock answers with JSON in which titles is 4', [{ do: 'expect_response', path: '/api/stock', json: { titles: 4 } }]],
  ['copies', 'With 3 copies in the basket, the total is 900', [...update('Fill "Copies" with "3"'), 'See "Total 900"']],
  ['coupon', 'The coupon HALF brings the total down to 150', [...update('Fill "Coupon" with "HALF"'), 'See "Total 150"']],
  ['bad coupon', 'A made-up coupon is reported as unknown', [...update('Fill "Coupon" with "[[unique]]"'), 'See "Unknown coupon"']],
  ['wrap', 'Gift wrap raises the total to 340', [...update('Tick "Gift wrap"'), 'See "Total 340"']],
  ['empty', 'Emptying the basket, once confirmed, says that it is empty', ['Open /basket', 'Click "Empty basket"', 'See "is empty" in status']],
  ['cancel', 'The basket is not said to be empty if the confirmation is dismissed, and can be emptied afterwards', ['Open /basket', 'Click "Empty basket" and dismiss the dialog', 'Don\'t see "is empty"', 'Click "Empty basket"', 'See "is empty"']],
  ['terms', 'Pay is enabled once the terms are accepted', ['Open /basket', 'Tick "I accept the terms"', 'See that "Pay" is enabled']],
  ['receipt', "The basket's receipt names Monsoon Tales", ['Open /basket', 'Download link "Receipt" as receipt', 'See "Monsoon Tales" in file receipt']],
  ['saved', 'Saving the profile says that it is saved', [...save(), 'See "Saved"']],
  ['required', 'A profile with no name is refused, since a name is required', ['Open /profile', 'Click "Save"', 'See "Name is required"']],
  ['email', 'An email with no @ in it is called invalid', [...save('Fill "Email" with "nowhere"'), 'See "Invalid email"']],
  ['persist', "The profile's name is still there after a reload", [...save(), 'Reload', 'See value "Reader [[unique]]" in "Name"']],
  ['newsletter', 'The newsletter stays ticked after saving and reloading', [...save('Tick "Newsletter"'), 'Reload', 'See that "Newsletter" is checked']],
  ['greeting', 'After saving, the profile greets the reader by name', [...save(), 'See "Reader [[unique]]"']],
  ['upload', "Choosing a profile photo shows the file's name", ['Open /profile', 'Upload "me.png" containing "x" to "Photo"', 'See "me.png" in status']],
  ['wish', 'A title added to the wish list appears in it', [...wish, 'Click "Add"', 'See "Book [[unique]]" in list "Wishes"']],
  ['enter', 'Pressing Enter adds the wish too', [...wish, 'Press Enter', 'See "Book [[unique]]" in list "Wishes"']],
  ['remove', 'A wish can be removed again', [...wish, 'Click "Add"', 'See "Book [[unique]]"', 'Click "Remove"', 'Don\'t see "Book [[unique]]"']],
  ['clear', 'Adding a wish clears the title field', [...wish, 'Click "Add"', 'See "Book [[unique]]"', { do: 'expect_value', target: { label: 'Title' }, value: '' }]],
  ['calendar', "The poetry evening's calendar file starts at the time on the page, in UTC", ['Open /events', 'Remember css ".time" as time', 'Download link "Add to calendar" as ics', 'See an event in file ics starting [[time]] in UTC']],
].map(([bug, criterion, steps]) => ({ bug, criterion, steps }));
